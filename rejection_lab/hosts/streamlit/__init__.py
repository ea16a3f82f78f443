"""The controls as Streamlit widgets, the server, and every workaround for Streamlit."""
