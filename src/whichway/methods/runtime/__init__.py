"""What the methods that run on JAX or TensorFlow share: devices, compiling and faults."""
