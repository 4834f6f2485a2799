# The folder wing/ is what `infill run` wrote for this Study: it imported 1,500 rows, ran four
# trials and was killed during the fifth. It stands for users' folders, so never write it again.
apiVersion: infill.dev/v1alpha1
kind: Study
metadata:
  name: wing
spec:
  parameters:
  - {name: span, min: 8, max: 14}
  - {name: ribs, type: Integer, min: 4, max: 20, step: 2}
  - {name: alloy, type: Choice, values: [steel, aluminium]}
  - {name: temper, type: Choice, values: [T4, T6], when: {alloy: [aluminium]}}
  objectives:
  - {metric: drag}
  constraints:
  - {metric: stress, max: 250}
  fidelities:
  - {name: coarse, cost: 1}
  - {name: fine, cost: 40}
  budget: {trials: 6, duration: 99999h}
  earlyStopping: {}
  strategy: {name: Random}
  initialPoints:
  - {parameters: {span: 11, ribs: 10, alloy: steel}, fidelity: coarse}
  jobTemplate:
    spec:
      template:
        spec:
          containers:
          - name: solver
            image: busybox:1.37
            command:
            - sh
            - -c
            - |
              [ $INFILL_TRIAL = 1503 ] && { echo the mesh is tangled; exit 1; }
              [ $INFILL_TRIAL = 1505 ] && [ -n "$KILL_RUNNER" ] && kill -9 $PPID
              echo drag=0.$((3000 - INFILL_TRIAL)) stress=200MPa
