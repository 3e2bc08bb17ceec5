"""Features, the model, training, corrections and the verdict."""
