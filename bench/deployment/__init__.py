"""A real API server and a stand-in kubelet, for the long check of the chart."""
