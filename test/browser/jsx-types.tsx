// package.test.js type-checks this against React 18.
import 'content-api/linked-works';

export const byRef = (
  <related-pages
    work-id="a2239muq"
    type="Article"
    ref={(element) => {
      if (element) element.pageUrl = ({ uid }) => `/stories/${uid}`;
    }}
  />
);

// @ts-expect-error React 18 would drop it without a word.
export const byProp = <related-pages work-id="a2239muq" pageUrl={() => '/'} />;
