"""The built-in kitchenware shop. `app.create_app` is its entry point."""
