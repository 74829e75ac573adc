apiVersion: v2
name: usher
description: An admission controller for GPU and multi-cluster Kubernetes fleets
type: application
version: 0.2.0
appVersion: 0.2.0
# Webhook match conditions and aggregated discovery are stable from here on.
kubeVersion: ">=1.30.0-0"
