# Every config key of the release, and every setting of every released method.
mirror: mirror
offline: true
strict: false
device: cpu
seed: 3
job_minutes: 1

datasets:
  own: {label: Own, folder: docs/examples/pairs, format: csv, pairs: 3, rows: 60}
  made: {generator: prior, pairs: 2, rows: 50, seed: 1}
  packaged:
    package: cdt
    weights: {url: "http://127.0.0.1:1/", digests: config/digests/tuebingen.txt, folder: weights}
  public:
    format: mooij
    download: {url: "http://127.0.0.1:1/", digests: config/digests/sim.txt, folder: elsewhere}

methods:
  mine:
    file: docs/examples/polynomial.py
    settings: {degree: 2, max_rows: 50}
    time_limit: 30
    seconds: 0.1
    memory_mb: 500
    label: Mine
    note: A note.
    conda: environment.yaml

studies:
  everything:
    runs:
      - datasets: [made]
        methods:
          [auto, gplvm, gplvm-gpflow, gplvm-svi, gp, fnm, mcm1, mcm2, lingam, anm, pnl, igci, reci,
           sloppy, cgnn, gpi, cdci, cds]
        pairs: 1
      - {datasets: [own, packaged, public], methods: [mine]}
    max_rows: 200
    download: false
    job_minutes: 5
    tables:
      [table1, table2, table3, accuracy, tuebingen, error-probability, mcm, stress, auto-tuebingen]
    figures: [roc, decision-rate, bounds, reliability, figure3, figure5, figure6, mcm-figure1]
    methods:
      auto:
        settings: &gplvm {tolerance: 0.1, grid_loss: 1.0, max_evaluations: 600, max_rows: 100}
      gplvm: {settings: *gplvm}
      gplvm-gpflow:
        settings:
          <<: &protocol
            inducing_points: 10
            restarts: 2
            latent_mean_factor: 0.1
            kernel_variance: 2.0
            kappa: [5.0, 50.0]
            psi: [2.0, 50.0]
            latent_variance: 0.2
            noise_floor: 1.0e-5
            jitter: 1.0e-5
            learning_rate: 0.01
            max_rows: 100
          adam_steps: 10
          bfgs_steps: 10
          leave_adam_early: true
      gplvm-svi:
        settings:
          <<: *protocol
          max_steps: 10
          samples: 2
          batch_size: 20
          final_samples: 10
          plateau_window: 5
          plateau_patience: 2
      fnm:
        settings: {route: dense, bins: 32, rounds: 5, samples: 8, max_rows: 100}
      mcm1:
        settings: {route: dense, bins: 32, rounds: 5, samples: 8, max_rows: 100}
      mcm2:
        settings: {route: nifty, bins: 32, rounds: 5, samples: 8, max_rows: 100}
      igci: {settings: {reference: uniform, max_rows: 100}}
      sloppy: {settings: {criterion: aic, max_rows: 100}}
      cgnn: {settings: {runs: 2, train_epochs: 5, test_epochs: 5, max_rows: 100}}
      gpi: {settings: {iterations: 10, max_rows: 100}}
      cdci: {settings: {divergence: kl, max_rows: 100}}
      gp: &only-rows {settings: {max_rows: 100}}
      lingam: *only-rows
      anm: *only-rows
      pnl: *only-rows
      reci: *only-rows
      cds: *only-rows
