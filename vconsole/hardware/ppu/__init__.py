"""The picture processing unit: it records each frame, and renders a record when asked."""
