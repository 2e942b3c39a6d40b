"""The figures that the paper prints for its models: Table 1 (mono-morphemic) and Table 2 (multi-morphemic)."""

from typing import NamedTuple


class Published(NamedTuple):
    train_bits: float
    test_bits: float
    h1: float
    h2: float
    null_mean: float

    def columns(self) -> dict[str, float]:
        return {f"published_{name}": value for name, value in self._asdict().items()}


PUBLISHED = {
    ("english", "mono", "ngram"): Published(13.61, 28.10, 30.45, 13.89, 13.90),
    ("english", "mono", "lstm"): Published(18.75, 19.89, 26.46, 14.77, 14.77),
    ("german", "mono", "ngram"): Published(14.08, 29.25, 30.44, 14.27, 14.27),
    ("german", "mono", "lstm"): Published(20.26, 21.35, 27.74, 15.87, 15.88),
    ("dutch", "mono", "ngram"): Published(13.89, 26.08, 30.45, 14.07, 14.06),
    ("dutch", "mono", "lstm"): Published(18.37, 18.94, 26.81, 15.16, 15.16),
    ("english", "multi", "ngram"): Published(17.97, 27.16, 29.74, 16.07, 16.07),
    ("english", "multi", "lstm"): Published(25.00, 25.55, 28.92, 17.97, 17.96),
    ("german", "multi", "ngram"): Published(20.37, 29.67, 31.39, 15.69, 15.69),
    ("german", "multi", "lstm"): Published(27.51, 27.94, 31.55, 18.85, 18.85),
    ("dutch", "multi", "ngram"): Published(23.03, 30.61, 31.81, 15.37, 15.37),
    ("dutch", "multi", "lstm"): Published(29.37, 29.76, 30.99, 19.54, 19.54),
}
