"""Runs the chart without a cluster. The chart's tests and the long checks share it."""
