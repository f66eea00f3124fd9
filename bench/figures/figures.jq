# From the times of runs, {kernel, variant, time_ns}, to one chart for draw-columns.
# The paper's figures are those that its text states (Section V-B); none is read off a plot.

(reduce .[] as $run ({}; .[$run.kernel][$run.variant] = $run.time_ns)) as $times
| ($all | split(" ")) as $all
| ($sized | split(" ")) as $sized
| ($sizes | split(" ")) as $sizes
| "Modelled on hmc2, against \($baseline)." as $method
| {"label": "host", value: 1} as $host

| def gain($kernel; $over; $variant): $times[$kernel] | .[$over] / .[$variant];

def by_size:
    {"vector-sum": {"4096": 15.8}, "matrix-vector": {"2048": 4.7, "4096": 0.98}} as $paper
    | {title: "Speed-up with each size of operand",
       notes: ["After the PRIMO paper's Figure 5, under its policy. \($method)"],
       axis: "speed-up over the host (×)", level: $host,
       series: [($sizes[] | "\(.) B"), "our policy"],
       mark_name: "the paper, on its simulator",
       groups: [$sized[] as $kernel
           | {"label": $kernel,
              values: [gain($kernel; "host"; ($sizes[] | "primo-\(.)"), "auto")],
              marks: [$paper[$kernel][$sizes[]]]}]};

def by_selector:
    {title: "Gain from the paper's VPU selector, with each size of operand",
     notes: ["After the PRIMO paper's Figure 6, under its policy. Modelled on hmc2.",
             "The paper states a gain of up to 3.1× in the use of PIM instances, for no named kernel or size."],
     axis: "time with it off over time with it on (×)",
     level: {"label": "no gain", value: 1},
     series: [$sizes[] | "\(.) B"],
     groups: [$sized[] as $kernel
         | {"label": $kernel,
            values: [$sizes[] | gain($kernel; "off-\(.)"; "primo-\(.)")]}]};

def by_kernel:
    [$all[] | {"label": ., values: [gain(.; "host"; "off", "primo", "auto")]}] as $groups
    | ($groups | map(.values) | transpose) as $columns
    | {title: "Speed-up of unchanged C kernels with PIM",
       notes: ["After the PRIMO paper's Figure 7. \($method)",
               "The paper's averages are for other kernels, from PolyBench, on another simulator."],
       axis: "speed-up over the host (×)", level: $host,
       series: ["the paper's policy, no VPU selector", "the paper's policy", "our policy"],
       mark_name: "the paper's averages",
       groups: ($groups + [
           {"label": "geometric mean", values: ($columns | map(map(log) | add / length | exp)),
            stands_apart: true},
           {"label": "arithmetic mean", values: ($columns | map(add / length)), marks: [6.1, 11.8]}])};

if $figure == "5" then by_size elif $figure == "6" then by_selector else by_kernel end
