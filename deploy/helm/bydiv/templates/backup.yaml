{{- if .Values.backup.enabled }}
{{- $name := include "bydiv.name" . }}
{{- $labels := include "bydiv.labels" (list . "backup") }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ $name }}-backups
  labels: {{- $labels | nindent 4 }}
  annotations: {helm.sh/resource-policy: keep}
spec: {{- include "bydiv.claim" .Values.backup.storage | nindent 2 }}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ $name }}-backup
  labels: {{- $labels | nindent 4 }}
spec:
  schedule: {{ quote .Values.backup.schedule }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 3
      template:
        metadata:
          labels: {{- $labels | nindent 12 }}
        spec:
          {{- include "bydiv.pod" . | nindent 10 }}
          restartPolicy: Never
          tolerations: {{ toJson .Values.coordinator.tolerations }}
          # A restore mounts this volume there, and it may attach to one node only.
          affinity:
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - topologyKey: kubernetes.io/hostname
                  labelSelector:
                    matchLabels: {{- include "bydiv.labels" (list . "coordinator") | nindent 22 }}
          containers:
            - name: backup
              image: {{ quote .Values.coordinator.image }}
              {{- include "bydiv.container" . | nindent 14 }}
              command:
                - sh
                - -ec
                # Old copies go only once a new one is whole.
                - |
                  cd /srv/bydiv/backups
                  bydiv backup "bydiv-$(date -u +%Y%m%d-%H%M%S).db"
                  ls -r bydiv-*.db | tail -n +{{ add1 .Values.backup.keep }} | xargs -r rm
              env:
                - {name: BYDIV_COORDINATOR, value: {{ include "bydiv.address" . | quote }}}
                - {name: BYDIV_CREDENTIALS, value: /srv/bydiv/credentials/operator.credentials}
                {{- include "bydiv.variables" (list . dict) | nindent 16 }}
              volumeMounts:
                {{- include "bydiv.mounts" . | nindent 16 }}
                - {name: backups, mountPath: /srv/bydiv/backups}
          volumes:
            {{- include "bydiv.volumes" (list . "operator") | nindent 12 }}
            - {name: backups, persistentVolumeClaim: {claimName: {{ $name }}-backups}}
{{- end }}
