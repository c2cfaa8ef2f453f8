import pytest

pytest.register_assert_rewrite("harness.reading", "harness.workspace")
