# Example alerts. Name this file under rule_files, and scrape /metrics of each ResourceManager and NodeManager.
groups:
  - name: bobbin
    rules:
      - alert: BobbinLongInAccepted
        expr: bobbin_longest_accepted_seconds > 900
        labels: {severity: warning}
        annotations:
          summary: An application in {{ $labels.queue }} has waited {{ $value | humanizeDuration }} for its master.
          description: "`bobbin apps` lists it, and `bobbin explain APP` names the cause."

      - alert: BobbinStrandedGpus
        expr: bobbin_devices{resource="yarn.io/gpu", state="stranded"} >= 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} free GPUs lack the memory or vcores to be used."
          description: "`bobbin partitions` shows where. The ranker least-stranded avoids most of this."

      - alert: BobbinNodesAvoided
        expr: bobbin_nodes_avoided > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Launches keep failing on {{ $value }} nodes, which are avoided.
          description: "`bobbin nodes` names them."
      - alert: BobbinPolicyRolledBack
        expr: increase(bobbin_policy_rollbacks_total{by="guard"}[10m]) > 0
        labels: {severity: critical}
        annotations:
          summary: A policy has failed or done harm, and was rolled back.
          description: "`bobbin policy history` has the cause."

      - alert: BobbinPolicyOut
        expr: bobbin_policy_in_force{name="fallback"} == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The {{ $labels.kind }} has failed, and the kernel's own stands in.
          description: "`bobbin policy history` has the cause, and `bobbin policy use` puts one in force."
      - alert: BobbinPolicyHarm
        expr: bobbin_policy_harm == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: The policies in force do harm, by {{ $labels.harm }}.
          description: "`bobbin policy` has the figures. `bobbin policy rollback` goes back, and `bobbin policy accept` ends this alert."
      - alert: BobbinKillBudgetSpent
        expr: increase(bobbin_policy_spared_victims_total[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The scheduler keeps wanting to preempt more than its budget allows.
          description: "`bobbin policy` shows the budget, and bobbin.policy.kill-budget sets it."
      - alert: BobbinQueueRulesFailing
        expr: bobbin_queue_rules_in_force == 0 or increase(bobbin_queue_rules_failed_calls_total[10m]) > 0
        labels: {severity: critical}
        annotations:
          summary: The queue rules have thrown or hung, so submissions are rejected and limits are the last known.
          description: "`bobbin policy` has the cause, and `bobbin refresh` makes the rules anew."
      - alert: BobbinStoreNotWritable
        expr: bobbin_store_writable == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The ResourceManager cannot write its store, and refuses submissions.
