"""Ternway, a train booking site that is rendered in the browser from a JSON API."""
