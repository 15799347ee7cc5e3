"""The picture processing unit: from a frame record, through its plan, to a picture."""
