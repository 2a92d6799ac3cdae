{{- $component := list . "test" }}
{{- $pod := include "upcard.podMetadata" $component | fromYaml }}
{{- $hook := dict "annotations" (dict "helm.sh/hook" "test" "helm.sh/hook-delete-policy" "before-hook-creation") }}
apiVersion: v1
kind: Pod
metadata:
  {{- merge (include "upcard.metadata" $component | fromYaml) $hook $pod | toYaml | nindent 2 }}
spec:
  {{- include "upcard.podSpec" $component | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: play-round
      command:
        - python3
        - -c
        - |
          {{- .Files.Get "files/play_round.py" | nindent 10 }}
      resources:
        {{- toYaml .Values.taskResources | nindent 8 }}
      {{- include "upcard.container" $component | nindent 6 }}
        {{- include "upcard.operatorEnv" . | nindent 8 }}
        - {name: HAS_CHIPS, value: {{ dig "enabled" true .Values.wallet | quote }}}
