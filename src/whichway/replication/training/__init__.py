"""Learn the weights and the calibration that the package ships. Only the workflow imports it."""
