"""The JSON API, one module for each area of the site."""
