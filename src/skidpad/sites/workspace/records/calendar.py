"""The workspace's clock stands still, so that an episode is the same on any day."""

TODAY = "2027-03-01"
