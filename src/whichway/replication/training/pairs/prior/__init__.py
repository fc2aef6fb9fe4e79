"""A prior over a cause and its effect as people record them. `instant` is learnt from its draws."""
