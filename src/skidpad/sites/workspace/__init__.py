"""The built-in team workspace. `app.create_app` is its entry point."""
