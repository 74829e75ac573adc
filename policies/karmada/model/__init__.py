"""What Karmada does. Paths in these modules are under `pkg/` in karmada-io/karmada, as of v1.19."""
