# yaml-language-server: $schema=claims.schema.json
format: 1
paper:
  title: The median is the better estimate of a centre

experiments:
  estimates:
    python: probe.py:run            # or `table: runs.csv`, `command: [...]` or `uses: ...`
    with:
      seeds: 20
      conditions: {noise: [normal, heavy-tailed]}
      size: 50                      # any other key is passed to the function

claims:
  - id: median-wins-on-heavy-tails
    statement: With heavy-tailed noise, the median lands nearer the centre than the mean.
    central: true
    falsifier: Its error is no smaller than the mean's.
    checks:
      - &error-ratio
        id: error-ratio
        where: {noise: heavy-tailed}
        measure: error
        unit: seed
        ratio: {estimator: [median, mean]}
        expect: {below: 1}
        why: The claim gives a direction and no size.

  - id: median-costs-little-otherwise
    statement: With normal noise, the median is nearly as good.
    falsifier: Its error is half as large again as the mean's, or more.
    checks:
      - <<: *error-ratio
        where: {noise: normal}
        expect: {below: 1.5}
        why: Theory puts the ratio near 1.25.
