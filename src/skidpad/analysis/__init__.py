"""From verdicts to reports."""
