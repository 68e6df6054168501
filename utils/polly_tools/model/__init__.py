"""Models the inner kernel of a product on CPUs that we cannot run."""
