"""What the workspace stores. Each change is one transaction; money is in cents, and days are ISO text."""
