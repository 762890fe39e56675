"""Screenshots, videos and journals as sources of observations."""
