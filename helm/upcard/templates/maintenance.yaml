{{- if .Values.maintenance }}
{{- $component := list . "maintenance" }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "upcard.metadata" $component | nindent 2 }}
spec:
  replicas: 1
  selector:
    matchLabels:
      {{- include "upcard.selector" $component | nindent 6 }}
  template:
    metadata:
      {{- include "upcard.podMetadata" $component | nindent 6 }}
    spec:
      {{- include "upcard.podSpec" $component | nindent 6 }}
      terminationGracePeriodSeconds: 1
      containers:
        - name: maintenance
          command: [sleep, infinity]
          resources:
            {{- toYaml .Values.taskResources | nindent 12 }}
          {{- include "upcard.container" $component | nindent 10 }}
            {{- include "upcard.storageEnv" $component | nindent 12 }}
{{- end }}
