"""This package decides what a covariance matrix determines of the parameters."""
