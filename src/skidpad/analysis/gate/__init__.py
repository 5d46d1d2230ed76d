"""Whether a run is fit to release. docs/gate.md gives the method."""
