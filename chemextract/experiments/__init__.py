"""Default configs, corpora by name, training runs and cross-validation."""
