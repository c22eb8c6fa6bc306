export default {
  srcExclude: ['parts/**'],
  rewrites: { 'packages/:name/src/:page*': ':name/:page*' },
}
