apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: policy
webhooks:
  - name: validate.policy.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service:
        name: policy
        namespace: shop
        path: /validate
      caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJaRENDQVFtZ0F3SUJBZ0lKRUdzQ0VQYXhFMVFZTUFvR0NDcUdTTTQ5QkFNQ01CUXhFakFRQmdOVkJBTU0KQ1hCdmJHbGplUzFqWVRBZ0Z3MHhOakV5TWpjd05ERTFORE5hR0E4eU1USTJNVEl3TVRBME1UVTBNMW93RkRFUwpNQkFHQTFVRUF3d0pjRzlzYVdONUxXTmhNRmt3RXdZSEtvWkl6ajBDQVFZSUtvWkl6ajBEQVFjRFFnQUUvMUtBCnpuM2VYL3cvd2hETUx0cVllKzhlZEQwYTU5UXN2bGpUNUw2Z1VHZnVtaCsrejh2U05nRXU5M1YzUkNRbmhSNzMKeGpIVGw1L1VTN2c4SUpld0dLTkNNRUF3RHdZRFZSMFRBUUgvQkFVd0F3RUIvekFPQmdOVkhROEJBZjhFQkFNQwpBcVF3SFFZRFZSME9CQllFRlBpYlRLbGhmeHJCc1NzUDZaMTdKWEQxby8wMk1Bb0dDQ3FHU000OUJBTUNBMGtBCk1FWUNJUUNiYW9OZHU2T0RQNXZtTTdFTnR0a0dvWGR1eGJsR3g3OU9VK3l2M25LalBBSWhBTWp2Qzk1eUo1b3EKUElKcjRRVFMzeUlwZStQREtLbW84RndPalBBZWpDS3cKLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
    rules:
      - apiGroups: [apps]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: [deployments]
