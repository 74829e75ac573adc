# Certificates from cert-manager, for a release `usher` in the namespace `usher-system`. Apply this, then install with
#   --set tls.existingSecret=usher-cert-manager-tls --set tls.certManagerCertificate=usher
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: usher-self-signed, namespace: usher-system}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: usher-ca, namespace: usher-system}
spec:
  isCA: true
  commonName: usher CA
  secretName: usher-cert-manager-ca
  # cert-manager renews no leaf when its CA is renewed. So the CA keeps its key, under which old leaves stay
  # valid, and is renewed long before its end, so that every leaf has picked up the new one by then.
  duration: 87600h
  renewBefore: 8760h
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {name: usher-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: usher-ca, namespace: usher-system}
spec:
  ca: {secretName: usher-cert-manager-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: usher, namespace: usher-system}
spec:
  dnsNames: [usher.usher-system.svc]
  secretName: usher-cert-manager-tls
  duration: 2160h
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef: {name: usher-ca}
