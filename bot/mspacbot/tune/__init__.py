"""Making agents stronger: tuning their parameters and training their networks."""
