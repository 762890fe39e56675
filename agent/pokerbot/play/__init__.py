"""The playing loop, its sources of observations, and the recording of a run."""
