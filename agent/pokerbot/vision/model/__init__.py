"""The table's layout, style and transform to image coordinates."""
