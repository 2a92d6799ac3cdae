{{- if and .Values.reconciliation.enabled (not .Values.maintenance) }}
{{- $component := list . "reconcile" }}
{{- $runs := list (list "reconcile" "--new" .Values.reconciliation.schedule) }}
{{- with .Values.reconciliation.fullSchedule }}{{ $runs = append $runs (list "full-check" "--full" .) }}{{ end }}
{{- range $runs }}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  {{- include "upcard.metadata" (list $ (first .)) | nindent 2 }}
spec:
  schedule: {{ last . | quote }}
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 3
      {{- /* Exit 1 is a difference found, which another try would only find again. */}}
      podFailurePolicy:
        rules:
          - action: FailJob
            onExitCodes: {containerName: reconcile, operator: In, values: [1]}
      template:
        metadata:
          {{- include "upcard.podMetadata" $component | nindent 10 }}
        spec:
          {{- include "upcard.podSpec" $component | nindent 10 }}
          restartPolicy: Never
          containers:
            - name: reconcile
              {{- /* During a rotation the Secret holds a list, and a request carries one key. */}}
              command: [sh, -c, 'UPCARD_KEY="${UPCARD_OPERATOR_KEY%%[, ]*}" exec upcard reconcile {{ index . 1 }}']
              resources:
                {{- toYaml $.Values.taskResources | nindent 16 }}
              {{- include "upcard.container" $component | nindent 14 }}
                {{- include "upcard.operatorEnv" $ | nindent 16 }}
{{- end }}
{{- end }}
