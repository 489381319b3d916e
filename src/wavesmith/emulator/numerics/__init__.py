"""Number formats and rounding, on arrays. It knows nothing of waves."""
