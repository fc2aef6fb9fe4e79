"""Running a method: the evaluator, the store of finished work, and the pools of workers."""
