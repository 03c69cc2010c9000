format: 1
paper: {title: Student's sleep data}
experiments:
  sleep: {table: sleep.csv}
deviations:
  - assumed: Patients are independent.
claims:
  - id: b-beats-a
    statement: The second drug gives more sleep.
    falsifier: It gives no more.
    central: true
    checks:
      - id: gain
        measure: hours
        unit: patient
        difference: {drug: [b, a]}
        method: t
        expect: {above: 0}
audit:
  - {id: paired-t, test: "t(9) = 4.06, p = .003"}
review:
  comments:
    - {id: doubt, text: The gain may be noise., answered_by: {b-beats-a: fail}}
