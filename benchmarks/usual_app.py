"""The usual way to write this app, as the peer: sliders, `st.cache_data`, three Plotly charts."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from numpy.typing import NDArray
from scipy import stats

Floats = NDArray[np.float64]


@st.cache_data
def draw(a: float, b: float, trials: int, seed: int) -> tuple[Floats, Floats, Floats]:
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 1, trials)
    return x, rng.random(trials), stats.beta.pdf(x, a, b)


a = st.sidebar.slider("a", 1.0, 12.0, 2.0, 0.1, key="a")
b = st.sidebar.slider("b", 1.0, 12.0, 2.0, 0.1, key="b")
M = st.sidebar.slider("M", 0.5, 5.0, 1.5, 0.1, key="M")
seed = st.sidebar.number_input("Seed", value=4, key="seed")
trials = int(st.query_params.get("n", 1000))
playing = "play" in st.query_params


@st.fragment(run_every=0.05 if playing else None)
def plots() -> None:
    # Playing starts near the end, so that each frame holds about all the trials.
    frame = st.session_state["frame"] = st.session_state.get("frame", 0) + 1
    shown = trials - 1000 + frame % 1000 if playing else trials
    x, u, f = (values[:shown] for values in draw(a, b, trials, seed))
    accepted = u * M <= f
    grid = np.linspace(0, 1, 200)
    curve = go.Scatter(x=grid, y=stats.beta.pdf(grid, a, b), name="f")
    main = go.Figure([curve, go.Scatter(x=[0, 1], y=[M, M], name="Mg")])
    for chosen, colour in ((accepted, "green"), (~accepted, "red")):
        marker = {"color": colour, "size": 3}
        main.add_trace(go.Scattergl(x=x[chosen], y=u[chosen] * M, mode="markers", marker=marker))
    rate = go.Figure(go.Scatter(y=np.cumsum(accepted) / np.arange(1, shown + 1)))
    histogram = go.Figure([go.Histogram(x=x[accepted], histnorm="probability density"), curve])
    places = [st.container(), *st.columns(2)]
    for number, (place, chart) in enumerate(zip(places, (main, rate, histogram), strict=True)):
        chart.update_layout(meta=f"{a} {b} {M} {shown}", height=300)
        place.plotly_chart(chart, key=f"chart-{number}")


plots()
