"""What a covariance matrix determines of the parameters."""
