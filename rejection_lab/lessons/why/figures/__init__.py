"""This lesson's figures."""
