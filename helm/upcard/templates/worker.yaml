{{- if has "worker" (include "upcard.running" . | fromJsonArray) }}
{{- $component := list . "worker" }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "upcard.metadata" $component | nindent 2 }}
spec:
  {{- include "upcard.rollout" $component | nindent 2 }}
  template:
    metadata:
      {{- include "upcard.podMetadata" $component | nindent 6 }}
    spec:
      {{- include "upcard.podSpec" $component | nindent 6 }}
      {{- /* Time to store the work in hand. What is cut short is played again by another worker. */}}
      terminationGracePeriodSeconds: 60
      containers:
        - name: worker
          command: [upcard, worker]
          {{- $beating := list "sh" "-c" `find "$UPCARD_HEARTBEAT_FILE" -mmin -1 | grep -q .` }}
          startupProbe:
            exec:
              command: {{ toJson $beating }}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 60
          livenessProbe:
            exec:
              command: {{ toJson $beating }}
            periodSeconds: 20
            timeoutSeconds: 5
          resources:
            {{- toYaml .Values.worker.resources | nindent 12 }}
          {{- include "upcard.container" $component | nindent 10 }}
            {{- include "upcard.storageEnv" $component | nindent 12 }}
            - {name: UPCARD_HEARTBEAT_FILE, value: /tmp/heartbeat}
            - {name: UPCARD_CONCURRENCY, value: {{ int .Values.worker.processes | quote }}}
{{- end }}
