<?xml version="1.0" encoding="utf-8"?>
<testsuites name="lpsbm">
  <testsuite name="claims" timestamp="2027-01-04T13:50:38" errors="0" tests="51" failures="0" skipped="0">
    <testcase classname="lpsbm.claims" name="theorem-6" time="82.774" />
    <testcase classname="lpsbm.claims" name="theorem-6-undirected" time="79.827" />
    <testcase classname="lpsbm.claims" name="theorem-6-without-1" time="33.647" />
    <testcase classname="lpsbm.claims" name="theorem-6-undirected-printed" time="0.449" />
    <testcase classname="lpsbm.claims" name="theorem-6-free-dlp" time="0.097" />
    <testcase classname="lpsbm.claims" name="theorem-6-zero-lambda" time="0.011" />
    <testcase classname="lpsbm.claims" name="theorem-6-without-2" time="0.883" />
    <testcase classname="lpsbm.claims" name="theorem-6-without-3" time="0.120" />
    <testcase classname="lpsbm.claims" name="theorem-6-without-4" time="0.132" />
    <testcase classname="lpsbm.claims" name="theorem-6-without-5" time="0.897" />
    <testcase classname="lpsbm.claims" name="proposition-2" time="19.379" />
    <testcase classname="lpsbm.claims" name="proposition-4" time="8.100" />
    <testcase classname="lpsbm.claims" name="proposition-4-fixed-sizes" time="0.200" />
    <testcase classname="lpsbm.claims" name="equation-2" time="1.056" />
    <testcase classname="lpsbm.claims" name="equation-2-predictions" time="2.760" />
    <testcase classname="lpsbm.claims" name="equation-2-repaired" time="41.622" />
    <testcase classname="lpsbm.claims" name="equation-9" time="0.231" />
    <testcase classname="lpsbm.claims" name="equation-9-repaired" time="17.639" />
    <testcase classname="lpsbm.claims" name="equation-10" time="3.526" />
    <testcase classname="lpsbm.claims" name="equation-11" time="14.413" />
    <testcase classname="lpsbm.claims" name="e-step" time="1.181" />
    <testcase classname="lpsbm.claims" name="e-step-repaired" time="11.004" />
    <testcase classname="lpsbm.claims" name="m-step" time="0.332" />
    <testcase classname="lpsbm.claims" name="m-step-repaired" time="15.368" />
    <testcase classname="lpsbm.claims" name="rq1" time="24.869" />
    <testcase classname="lpsbm.claims" name="rq2" time="22.339" />
    <testcase classname="lpsbm.claims" name="rq3" time="26.121" />
    <testcase classname="lpsbm.claims" name="rq4" time="15.640" />
    <testcase classname="lpsbm.claims" name="perfect-recovery" time="3.255" />
    <testcase classname="lpsbm.claims" name="dlp-lp-gap" time="99.790" />
    <testcase classname="lpsbm.claims" name="vem-local-maximum" time="0.385" />
    <testcase classname="lpsbm.claims" name="ising-posterior" time="8.645" />
    <testcase classname="lpsbm.claims" name="ising-posterior-free" time="52.733" />
    <testcase classname="lpsbm.claims" name="ising-posterior-uncorrected" time="3.642" />
    <testcase classname="lpsbm.claims" name="ising-posterior-bound" time="8.732" />
    <testcase classname="lpsbm.claims" name="bp-threshold" time="15.321" />
    <testcase classname="lpsbm.claims" name="bisection-recovery" time="3.766" />
    <testcase classname="lpsbm.claims" name="spectral-recovery" time="21.104" />
    <testcase classname="lpsbm.claims" name="converse" time="11.610" />
    <testcase classname="lpsbm.claims" name="bisection-map" time="9.870" />
    <testcase classname="lpsbm.claims" name="bisection-log-weights" time="1.140" />
    <testcase classname="lpsbm.claims" name="tau-tanh" time="1.696" />
    <testcase classname="lpsbm.claims" name="optimal-weight" time="4.220" />
    <testcase classname="lpsbm.claims" name="expected-matrix" time="5.285" />
    <testcase classname="lpsbm.claims" name="spectral-centring" time="0.043" />
    <testcase classname="lpsbm.claims" name="bp-trees" time="24.425" />
    <testcase classname="lpsbm.claims" name="oracle-scores" time="4.070" />
    <testcase classname="lpsbm.claims" name="oracle-optima" time="19.774" />
    <testcase classname="lpsbm.claims" name="oracle-limits" time="6.106" />
    <testcase classname="lpsbm.claims" name="oracle-batch" time="5.985" />
    <testcase classname="lpsbm.claims" name="oracle-posterior" time="7.415" />
  </testsuite>
  <testsuite name="engines" timestamp="2027-01-04T13:50:38" errors="0" tests="20" failures="0" skipped="0">
    <testcase classname="lpsbm.engines" name="engine-auto" time="2.306" />
    <testcase classname="lpsbm.engines" name="engine-cpsat" time="7.351" />
    <testcase classname="lpsbm.engines" name="engine-ilp" time="15.135" />
    <testcase classname="lpsbm.engines" name="engine-sweep" time="2.243" />
    <testcase classname="lpsbm.engines" name="engine-elimination" time="2.565" />
    <testcase classname="lpsbm.engines" name="engine-mincut" time="3.442" />
    <testcase classname="lpsbm.engines" name="engine-dolls" time="4.898" />
    <testcase classname="lpsbm.engines" name="engine-buckets" time="5.182" />
    <testcase classname="lpsbm.engines" name="engine-auto-large" time="14.816" />
    <testcase classname="lpsbm.engines" name="engine-ilp-large" time="34.350" />
    <testcase classname="lpsbm.engines" name="engine-sweep-large" time="16.616" />
    <testcase classname="lpsbm.engines" name="engine-elimination-large" time="14.789" />
    <testcase classname="lpsbm.engines" name="engine-mincut-large" time="3.005" />
    <testcase classname="lpsbm.engines" name="engine-dolls-large" time="14.705" />
    <testcase classname="lpsbm.engines" name="engine-buckets-large" time="14.803" />
    <testcase classname="lpsbm.engines" name="posterior-auto" time="1.252" />
    <testcase classname="lpsbm.engines" name="posterior-sweep" time="1.150" />
    <testcase classname="lpsbm.engines" name="posterior-elimination" time="1.323" />
    <testcase classname="lpsbm.engines" name="posterior-auto-large" time="0.413" />
    <testcase classname="lpsbm.engines" name="posterior-elimination-large" time="0.487" />
  </testsuite>
  <testsuite name="libraries" timestamp="2027-01-04T13:50:38" errors="0" tests="13" failures="0" skipped="0">
    <testcase classname="lpsbm.libraries" name="scikit-learn.propagation" time="12.854" />
    <testcase classname="lpsbm.libraries" name="scikit-learn.propagation_sparse" time="14.850" />
    <testcase classname="lpsbm.libraries" name="scikit-learn.spreading" time="6.526" />
    <testcase classname="lpsbm.libraries" name="networkx.harmonic" time="4.656" />
    <testcase classname="lpsbm.libraries" name="networkx.consistency" time="4.598" />
    <testcase classname="lpsbm.libraries" name="networkx.kernighan_lin" time="1.601" />
    <testcase classname="lpsbm.libraries" name="networkx.asynchronous" time="0.892" />
    <testcase classname="lpsbm.libraries" name="networkx.fast" time="0.872" />
    <testcase classname="lpsbm.libraries" name="networkx.semi_synchronous" time="0.863" />
    <testcase classname="lpsbm.libraries" name="scikit-network.diffusion" time="1.676" />
    <testcase classname="lpsbm.libraries" name="scikit-network.propagation" time="1.334" />
    <testcase classname="lpsbm.libraries" name="graphlearning.laplace" time="5.199" />
    <testcase classname="lpsbm.libraries" name="pymetis.part_graph" time="1.439" />
  </testsuite>
</testsuites>
