"""For each built-in derivation: a route that is not the catalogue's, and a slip to plant in it.

A slip is a text of the route and its replacement. It must first occur on the row marked `% here`.
"""

from typing import NamedTuple


class Route(NamedTuple):
    text: str
    right: str
    wrong: str

    def slipped(self):
        """As far as the slip."""
        before, _, row = self.text.partition("% here")[0].rpartition("\n")
        assert self.right in row
        return f"{before}\n{row.replace(self.right, self.wrong, 1)}\n\\end{{align}}"

    @property
    def line(self):
        return self.text.partition("% here")[0].count("\n") + 1


ROUTES = {
    "ridge-dual-form": Route(
        r"""% tc: let \alpha := B^{-1} y
\begin{align}
A X^\top \alpha &= X^\top (X X^\top + \lambda I_n) \alpha \\ % here
&= X^\top y
\end{align}
\[ X^\top \alpha = A^{-1} X^\top y \]""",
        r"+ \lambda",
        r"- \lambda",
    ),
    "bias-variance": Route(
        r"""% tc: let m := \mathbb{E}[v]
\begin{align}
\mathbb{E}\|v - w^*\|^2 &= \mathbb{E}[\|v\|^2 - 2 v^\top w^* + \|w^*\|^2] \\
&= \mathbb{E}[\|v\|^2 - 2 v^\top m + \|m\|^2] + \|m\|^2 - 2 m^\top w^* + \|w^*\|^2 \\ % here
&= \mathbb{E}\|v - m\|^2 + \|m - w^*\|^2
\end{align}""",
        r"] + \|m\|^2",
        r"] - \|m\|^2",
    ),
    "ridge-bias": Route(
        r"""% tc: let u := V^\top w^*
% tc: let G := (D + \lambda I_p)^{-1}
\[ A^{-1} = V G V^\top \]
\begin{align}
\|\bar{w} - w^*\|^2 &= \lambda^2 (w^*)^\top A^{-2} w^* \\ % here
&= \lambda^2 u^\top G^2 u \\
&= \sum_{j=1}^p \frac{\lambda^2 u_j^2}{(s_j^2 + \lambda)^2} \\
&= \sum_{i=1}^p \left(\frac{\lambda u_i}{s_i^2 + \lambda}\right)^2
\end{align}""",
        r"\lambda^2",
        r"\lambda",
    ),
    "ridge-variance": Route(
        r"""% tc: let H := X A^{-2} X^\top
\begin{align}
\mathbb{E}\|A^{-1} X^\top \xi\|^2 &= \mathbb{E}[\xi^\top H \xi] \\
&= \operatorname{tr}(H \mathbb{E}[\xi \xi^\top]) \\
&= \sigma^2 \operatorname{tr}(H) \\ % here
&= \sigma^2 \operatorname{tr}(A^{-2} X^\top X)
\end{align}""",
        r"\sigma^2",
        r"\sigma",
    ),
    "ridge-posterior": Route(
        r"""\begin{align}
\frac{q(v)}{q(w)} &= \exp\left(\frac{L(w) - L(v)}{2 \sigma^2}\right) \\ % here
&\ge 1
\end{align}
\[ q(w) \le q(v) \]""",
        r"2 \sigma^2",
        r"\sigma^2",
    ),
    "sparse-norm": Route(
        r"""% tc: let s := \operatorname{sign}(x)
\[ \|x\|_1 = x^\top s \]
\begin{align}
\|x\|_1^2 &= (x^\top s)^2 \\
&\le \|s\|_2^2 \|x\|_2^2 \\ % here
&= \|x\|_0 \|x\|_2^2 \\
&\le k \|x\|_2^2
\end{align}
\[ \|x\|_1 \le \sqrt{k} \|x\|_2 \]""",
        r"\|s\|_2^2",
        r"\|s\|_2",
    ),
    "lasso-basic-inequality": Route(
        r"""% tc: let w \in \mathbb{R}^p
% tc: let J(w) := \frac{1}{2n} \|y - X w\|_2^2 + \lambda \|w\|_1
% tc: let P := \lambda (\|w^*\|_1 - \|\hat{w}\|_1)
\begin{align}
F &= J(\hat{w}) - J(w^*) + \frac{\xi^\top X \Delta}{n} + P \\ % here
&\le \frac{\xi^\top X \Delta}{n} + P \\
&\le z \|\Delta\|_1 + P
\end{align}""",
        "+ P",
        "- P",
    ),
    "lasso-cone": Route(
        r"""\[ 0 \le z \|\Delta\|_1 + \lambda (\|\Delta_S\|_1 - \|\Delta_N\|_1) \]
\[ \|\Delta_N\|_1 - \|\Delta_S\|_1 \le \frac{1}{2} \|\Delta\|_1 \]
\begin{align}
\|\Delta\|_1 &\le 4 \|\Delta_S\|_1 \\ % here
&\le 4 \sqrt{k} \|\Delta\|_2
\end{align}""",
        r"4 \|",
        r"\frac{1}{2} \|",
    ),
    "persistence-risks": Route(
        r"""\begin{align}
|b^\top M b - b^\top \hat{M} b| &= |(D^\top b)^\top b| \\
&\le \|D\|_{\max} \|b\|_1^2 \\ % here
&\le \Delta \|b\|_1^2 \\
&\le \Delta (B + 1)^2
\end{align}""",
        r"\|b\|_1^2",
        r"\|b\|_1",
    ),
    "persistence": Route(
        r"""\[ \hat{R}(\hat{b}) - \hat{R}(b^*) \le 0 \]
\begin{align}
R(\hat{b}) - R(b^*) &\le R(\hat{b}) - \hat{R}(\hat{b}) + \hat{R}(b^*) - R(b^*) \\
&\le 2 \Delta K % here
\end{align}
\[ R(\hat{b}) \le R(b^*) + 2 \Delta K \]""",
        r"2 \Delta K",
        r"-\Delta K",
    ),
    "pca-variance": Route(
        r"""\begin{align}
\mathbb{E}\|V^\top X\|^2 &= \mathbb{E}[X^\top V V^\top X] \\
&= \operatorname{tr}(V V^\top \Sigma) \\ % here
&\le \sum_{j=1}^r \lambda_j(\Sigma)
\end{align}""",
        r"\Sigma",
        r"\Sigma^2",
    ),
    "pca-approximation": Route(
        r"""% tc: let G := \operatorname{diag}(s - t)
\begin{align}
\|\Sigma - \Sigma_r\|_F^2 &= \operatorname{tr}(U G^2 U^\top) \\ % here
&= \|s - t\|_2^2 \\
&= \sum_{j=1}^p (s_j - t_j)^2 \\
&= \sum_{j=1}^r (s_j - t_j)^2 + \sum_{j=r+1}^p (s_j - t_j)^2 \\
&= \sum_{j=r+1}^p (s_j - t_j)^2 \\
&= \sum_{j=r+1}^p s_j^2
\end{align}""",
        "G^2",
        "G",
    ),
}
