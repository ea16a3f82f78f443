"""What shows the pages to a visitor."""
