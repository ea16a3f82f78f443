"""Plotly figures as plain dictionaries, one a file."""
