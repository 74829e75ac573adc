"""What the leader does besides answering reviews."""
