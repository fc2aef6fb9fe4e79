# The part of `extended` that results/reference/extended holds.
studies:
  extended:
    runs:
      - datasets:
          [ce-tueb, ce-multi-first5, sim, sim-g, sim-ln, an, ls, like-multi, like-net, like-gauss]
        methods: [gplvm]
      - datasets: [ce-tueb, ce-multi-first5, sim, sim-g, sim-ln, stress]
        methods: [auto]
      - datasets:
          [ce-tueb, ce-multi-first5, sim, sim-g, sim-ln, an, ls, like-multi, like-net, like-gauss, stress]
        methods: [lingam, igci, reci, sloppy, cdci, cds]
      - datasets: [an, ls, sim, ce-tueb]
        methods: [fnm, mcm1, mcm2]
